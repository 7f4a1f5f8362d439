throw new RangeError('boom');
