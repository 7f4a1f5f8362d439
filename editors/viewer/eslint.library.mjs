// For src/javascript/extensions. It imitates Node on values of any type, which the rules that use types would forbid.
import typescript from "typescript-eslint";

export default typescript.configs.recommended;
