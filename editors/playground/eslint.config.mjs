import typescript from "typescript-eslint";

// A program's text must stay text, so nothing may hand the browser a string to parse as HTML.
const markup = "/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/";

export default typescript.config({ ignores: ["dist", "out", "*.mjs"] }, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: { "no-restricted-syntax": ["error", `Identifier[name=${markup}]`, `JSXIdentifier[name=${markup}]`] },
});
