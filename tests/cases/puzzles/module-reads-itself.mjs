import { readFile } from 'fs/promises';
import { fileURLToPath } from 'url';
import path from 'path';
const __filename = fileURLToPath(import.meta.url);
const settings = JSON.parse(await readFile(new URL('./parts/settings.json', import.meta.url), 'utf8'));
console.log(settings, path.basename(__filename), path.extname(__filename), path.dirname(__filename) === import.meta.dirname);
