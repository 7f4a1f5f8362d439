import './grandchild.mjs';
