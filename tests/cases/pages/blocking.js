console.log(`blocking ${document.querySelectorAll("p").length} ${sharedName}`);
