/** Reads the flat records of `flatten.ts`, and builds the shared syntax from them by a language's lowering rules. */
import type { Lowering } from '../syntax/lowering.js';
import * as make from '../syntax/make.js';
import { NOTHING, type Node } from '../syntax/node.js';
import { LEAF_TYPE, RECORD_LENGTH, SLOT, TOKEN } from './flatten.js';
import { fitsBlock, type Block, type Omission } from './omissions.js';
import type { GrammarNames } from './tree-reader.js';

/** The nodes without children that a file has had, by their type and source. They are half of all nodes, and repeat. */
export type Leaves = Map<string, Node>[];

export interface LoweredFile {
  readonly root: Node;
  readonly blocks: readonly Block[];
}

/**
 * The records are those of `file` without its omissions. Returns undefined if they have no place for one of these. New
 * leaves are added to `leaves`.
 */
export type Lower = (
  records: Int32Array,
  file: string,
  omissions: readonly Omission[],
  leaves: Leaves,
) => LoweredFile | undefined;

const NO_BLOCKS: readonly Block[] = [];

/** An array that was pushed to has spare room, and these are kept for long. */
const compact = <T>(items: readonly T[], empty: readonly T[]): readonly T[] =>
  items.length > 0 ? items.slice() : empty;

export function createLowerer(names: GrammarNames, lowering: Lowering): Lower {
  const types = names.types.map((name) => ({
    name,
    rule: lowering.rules.get(name),
    isBlock: lowering.blocks.has(name),
    isLeaf: LEAF_TYPE.test(name),
    isTokenList: lowering.tokenLists?.has(name) === true,
  }));

  return (records, file, omissions, leaves) => {
    /** Where the next record starts. */
    let next = 0;
    const peek = (slot: number): number => records[next + slot] ?? 0;
    /** How many omissions have been put back, and how many characters they have. */
    let [restoredCount, shift] = [0, 0];

    function readToken(): string {
      const token = types[peek(SLOT.type)]?.name ?? '';
      next += RECORD_LENGTH;
      return token;
    }

    function readBlock(type: string, childCount: number, statementStart: number, tokens: string[]): Block {
      const statements: Node[] = [];
      const offsets: number[] = [];
      const innerBlocks: (readonly Block[])[] = [];
      let firstStart: number | undefined;
      let [isAfterToken, isSplit] = [false, false];
      for (let child = 0; child < childCount; child += 1) {
        if (peek(SLOT.childCount) === TOKEN) {
          tokens.push(readToken());
          isAfterToken = statements.length > 0;
          continue;
        }
        isSplit ||= isAfterToken;
        const omission = omissions[restoredCount];
        const place = peek(SLOT.start) + shift;
        firstStart ??= place;
        if (omission?.start === place && fitsBlock(omission, type, file, firstStart)) {
          const { block, from, to, start, end } = omission;
          const distance = start - statementStart - (block.offsets[from] ?? 0);
          for (let index = from; index < to; index += 1) {
            statements.push(block.statements[index] ?? NOTHING);
            offsets.push((block.offsets[index] ?? 0) + distance);
            innerBlocks.push(block.innerBlocks[index] ?? NO_BLOCKS);
          }
          restoredCount += 1;
          shift += end - start;
        }
        const start = peek(SLOT.start) + shift;
        const blocks: Block[] = [];
        offsets.push(start - statementStart);
        statements.push(readNode(start, blocks));
        innerBlocks.push(compact(blocks, NO_BLOCKS));
      }
      return {
        type: isSplit ? undefined : type,
        statements: statements.slice(),
        offsets: offsets.slice(),
        innerBlocks: innerBlocks.slice(),
      };
    }

    /**
     * Reads a node and all below it. `statementStart` is where the enclosing statement starts in the file, and `blocks`
     * collects that statement's blocks.
     */
    function readNode(statementStart: number, blocks: Block[]): Node {
      const typeId = peek(SLOT.type);
      const childCount = peek(SLOT.childCount);
      const start = peek(SLOT.start) + shift;
      const parsedEnd = peek(SLOT.end);
      const type = types[typeId];
      next += RECORD_LENGTH;
      const sameLeaves = type?.isLeaf ? (leaves[typeId] ??= new Map()) : undefined;
      const earlier = sameLeaves?.get(file.slice(start, parsedEnd + shift));
      if (earlier) return earlier;
      const fields: (string | null)[] = [];
      const tokens: string[] = [];
      if (type?.isBlock) {
        const block = readBlock(type.name, childCount, statementStart, tokens);
        blocks.push(block);
        const end = parsedEnd + shift;
        const source = file.slice(start, end);
        // The rule of a block, if there is one, is given the whole block as its only part.
        const node = make.node('block', '', block.statements, source, block.offsets);
        return type.rule?.({ source, parts: [node], fields, tokens, file, end }) ?? node;
      }
      const parts: Node[] = [];
      for (let child = 0; child < childCount; child += 1) {
        if (peek(SLOT.childCount) !== TOKEN) {
          fields.push(names.fields[peek(SLOT.field)] ?? null);
          parts.push(readNode(statementStart, blocks));
        } else if (type?.isTokenList) parts.push(make.node('op', readToken()));
        else tokens.push(readToken());
      }
      const end = parsedEnd + shift;
      const source = file.slice(start, end);
      const lowered =
        type?.rule?.({ source, parts, fields, tokens, file, end }) ??
        (parts.length === 0 ? make.name(source) : make.op([type?.name, ...tokens].join(' '), parts));
      const node = make.node(
        lowered.kind,
        lowered.text,
        compact(lowered.parts, NOTHING.parts),
        source,
        lowered.offsets,
      );
      sameLeaves?.set(source, node);
      return node;
    }

    const blocks: Block[] = [];
    const root = readNode(0, blocks);
    return restoredCount === omissions.length ? { root, blocks } : undefined;
  };
}
