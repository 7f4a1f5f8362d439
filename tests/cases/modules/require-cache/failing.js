console.log('failing');
throw new Error('boom');
