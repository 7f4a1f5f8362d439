// Weak references that are never cleared. QuickJS frees an object as soon as it is unreachable, while V8 rarely collects
// anything during a short program, and never promises to.

export default (host: Host) => {
  const NativeWeakRef = host.getReplacedBuiltin("WeakRef") as WeakRefConstructor;
  const NativeRegistry = host.getReplacedBuiltin("FinalizationRegistry") as FinalizationRegistryConstructor;
  const retainedTargets: WeakKey[] = [];

  class WeakRef extends NativeWeakRef<WeakKey> {
    constructor(target: WeakKey) {
      super(target);
      retainedTargets.push(target);
    }
  }

  class FinalizationRegistry extends NativeRegistry<unknown> {
    register(target: WeakKey, heldValue: unknown, unregisterToken?: WeakKey) {
      super.register(target, heldValue, unregisterToken);
      retainedTargets.push(target);
    }
  }

  return { WeakRef, FinalizationRegistry };
};
