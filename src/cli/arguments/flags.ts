/** Derives a command's yargs flags from the zod schema of its options. */
import type { Options } from 'yargs';
import * as z from 'zod';
import type { Command } from './command.js';

export interface Flag {
  /** The key in the schema, such as `fast_merge`. */
  readonly key: string;
  /** The name on the command line, such as `fast-merge`. */
  readonly name: string;
  readonly isRepeatable: boolean;
  readonly definition: Options;
}

export function toFlagName(key: string): string {
  return key.replaceAll('_', '-');
}

function acceptsList(property: z.core.JSONSchema.JSONSchema): boolean {
  return property.type === 'array' || (property.anyOf ?? []).some(acceptsList);
}

/**
 * Lists a flag for each option, except those that only a config can set and the one that takes the words after `--`.
 *
 * yargs takes every value as text, so that the commit id 1234e5 does not become a number. It is told of choices
 * and required flags only if `isForDisplay`, that is, for help or completions. Otherwise the schema checks those,
 * so that a bad value gives the same error here as in a config or a library call.
 */
export function listFlags({ options, afterDashes }: Command, isForDisplay: boolean): Flag[] {
  const { properties = {}, required = [] } = z.toJSONSchema(options, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties).flatMap(([key, property]): Flag[] => {
    if (typeof property === 'boolean' || property['x-config-only'] || key === afterDashes) return [];
    const isBoolean = property.type === 'boolean';
    const hasDefault = typeof property.default === 'string' || typeof property.default === 'number';
    const definition: Options = {
      describe: property.description,
      type: isBoolean ? 'boolean' : 'string',
      requiresArg: !isBoolean,
      hidden: !isForDisplay,
      ...(hasDefault && { defaultDescription: JSON.stringify(property.default) }),
      ...(isForDisplay && { choices: property.enum?.map(String), demandOption: required.includes(key) }),
    };
    return [{ key, name: toFlagName(key), isRepeatable: acceptsList(property), definition }];
  });
}
