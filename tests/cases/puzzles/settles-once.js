const p = new Promise((resolve, reject) => { resolve("success1"); reject("error"); resolve("success2"); throw new Error('late') });
p.then(res => console.log("then: ", res)).catch(err => console.log("catch: ", err)).then(res => console.log("then: ", res))
