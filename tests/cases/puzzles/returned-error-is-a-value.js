Promise.resolve().then(() => new Error('error!!!')).then(res => { console.log("then: ", res) }).catch(err => { console.log("catch: ", err) })
