import js from '@eslint/js';
import {defineConfig} from 'eslint/config';
import globals from 'globals';

export default defineConfig([js.configs.recommended, {
  languageOptions: {sourceType: 'script', globals: globals.browser},
  rules: {
    'eqeqeq': 'error',
    'no-shadow': 'error',
    'no-var': 'error',
    'prefer-const': 'error',
    'no-restricted-properties':
        ['error', {property: 'innerHTML'}, {property: 'outerHTML'}, {property: 'insertAdjacentHTML'}],
  },
}]);
