onEvaluation();
