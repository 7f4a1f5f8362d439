console.log(`deferred ${document.querySelectorAll("p").length}`);
