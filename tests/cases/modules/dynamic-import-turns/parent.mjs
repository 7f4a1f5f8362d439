import './child.mjs';
onEvaluation();
