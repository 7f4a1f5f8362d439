import pRetry from "p-retry";

setTimeout(() => console.log("timer"), 200);
const result = await pRetry(
  async (attempt) => {
    if (attempt < 3) throw new Error(`attempt ${attempt}`);
    return "succeeded";
  },
  { minTimeout: 100, onFailedAttempt: ({ error, retriesLeft }) => console.log(error.message, retriesLeft) },
);
console.log(result);
