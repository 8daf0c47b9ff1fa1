// Takes a JSON Schema's file and then TOML texts, and prints a list of whether each text is valid.

const [schema, ...texts] = process.argv.slice(1);
const Ajv = require("ajv");
const { parse } = require("smol-toml");

const validate = new Ajv({ strict: true, allowUnionTypes: true }).compile(require(schema));
console.log(JSON.stringify(texts.map((text) => validate(parse(text)))));
