import js from '@eslint/js'
import { createNodeResolver, importX } from 'eslint-plugin-import-x'
import { defineConfig } from 'eslint/config'
import { readdirSync } from 'node:fs'
import ts from 'typescript-eslint'

// A folder of src/ imports only from those after it.
const LAYERS = [
  'cli',
  'sdk',
  'check',
  'explore',
  'dashboard',
  'http',
  'wire',
  'world',
  'cluster',
  'driver',
  'store',
  'domain',
  'lang',
  'runtime',
]
const unplaced = readdirSync(`${import.meta.dirname}/src`).find(
  (name) => !/^(index\.ts$|\.)/.test(name) && !LAYERS.includes(name),
)
if (unplaced) throw new Error(`src/${unplaced} needs a place among the layers in eslint.config.js`)

const PACKAGE_HOMES = { fastify: 'http', '@fastify/*': 'http', 'better-sqlite3': 'store' }

const CLOCK_AND_CHANCE = [
  "NewExpression[callee.name='Date'][arguments.length=0]",
  "MemberExpression[object.name='Date'][property.name='now']",
  "MemberExpression[object.name='Math'][property.name='random']",
  'Identifier[name=/^(randomUUID|randomBytes|randomInt|getRandomValues)$/]',
].map((selector) => ({ selector, message: 'Only runtime/ reads time or randomness.' }))

const REVEAL = {
  selector: "CallExpression[callee.property.name='reveal']",
  message: 'Only store/, driver/ and the reply of a variable may see secret values.',
}

// A route may read the store. It writes only through cluster/ or world/, and has wire/ shape what Nomad would send.
const callOn = (name, steps, methods) =>
  `CallExpression[callee.property.name=/^(${methods})/]:matches([${steps}.name='${name}'], [${steps}.property.name='${name}'])`
const STORE_WRITES = [
  callOn('ledger', 'callee.object', 'write|atomically|commit|rollBack|replaceEverything|continueAfter'),
  callOn('store', 'callee.object.object', 'put|add|update|delete|clear|restore'),
].map((selector) => ({ selector, message: 'A route writes only through cluster/ or world/.' }))
const SHAPED_REPLY = {
  selector: "Property[key.name='body'] > ObjectExpression",
  message: "Only wire/ shapes the replies of Nomad's routes.",
}
const READS_FROM_WIRE = [
  { regex: '/(store/store|cluster/cluster|world/world)\\.ts$' },
  { regex: '^(\\.\\./)+(store|cluster|world)/', allowTypeImports: true },
].map((pattern) => ({ ...pattern, message: 'wire/ reads nothing: it shapes the records that it is given.' }))

function layerRules(layer, position) {
  const above = LAYERS.slice(0, position).map((name) => ({
    regex: `^((\\.\\./)+${layer === 'sdk' ? '|\\./' : ''})${name}/`,
    message: `Imports point down: ${layer}/ may not use ${name}/.`,
  }))
  const foreign = Object.entries(PACKAGE_HOMES)
    .filter(([, home]) => home !== layer)
    .map(([name, home]) => ({ group: [name], message: `Only ${home}/ knows this package.` }))
  const syntax = [
    ...(layer === 'runtime' ? [] : CLOCK_AND_CHANCE),
    ...(['store', 'driver'].includes(layer) ? [] : [REVEAL]),
    ...(layer === 'http' ? STORE_WRITES : []),
  ]
  const general = {
    files: [`src/${layer}/**`, ...(layer === 'sdk' ? ['src/index.ts'] : [])],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [...above, ...foreign, ...(layer === 'wire' ? READS_FROM_WIRE : [])] },
      ],
      'no-restricted-syntax': ['error', ...syntax],
    },
  }
  const nomadRoutes = {
    files: ['src/http/v1/**'],
    rules: { 'no-restricted-syntax': ['error', ...syntax, SHAPED_REPLY] },
  }
  const variableReplies = {
    files: ['src/wire/variables/**'],
    rules: { 'no-restricted-syntax': ['error', ...syntax.filter((rule) => rule !== REVEAL)] },
  }
  return [general, { http: nomadRoutes, wire: variableReplies }[layer] ?? []]
}

export default defineConfig(
  { ignores: ['dist', '.tap', '.tests', '.tools', 'coverage'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-duplicate-imports': ['error', { allowSeparateTypeImports: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [createNodeResolver()],
    },
    rules: { 'import-x/no-cycle': ['error', { includeTypes: true, ignoreExternal: true }] },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  { files: ['{test,bench,scripts,examples}/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { files: ['examples/**'], languageOptions: { globals: { fetch: 'readonly' } } },
  LAYERS.map(layerRules),
)
