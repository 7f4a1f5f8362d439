onEvaluation();
await 0;
