try { setTimeout("console.log('hi')", 10) } catch (e) { console.log(e.message) }
try { process.nextTick(42) } catch (e) { console.log(`${e}`) }
try { setImmediate({}) } catch (e) { console.log(e) }
try { new Promise() } catch (e) { console.log(e.message) }
