import { hash } from 'node:crypto';

/** Stands in a piece's text for each of its children. JSON text never holds a raw NUL. */
export const CHILD = '\0';

/** A stretch of a request body, stored under the hash of its content. */
export interface Piece {
  hash: string;
  /** With one `CHILD` for each child; or, when `binary`, the base64 of the bytes. */
  text: string;
  children: string[];
  binary: boolean;
  /** Set on a body's root, so that deleting the exchange finds it even if a crash had the body cut a second way. */
  exchange_id?: string;
}

/** 128 bits of SHA-256, written as a UUID because that is ClickHouse's type for 16 bytes. */
export function hashContent(content: string | Buffer): string {
  const hex = hash('sha256', content, 'hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
}

/** Gives a hash the 32 bits of another by which ClickHouse sorts first, so that the two lie together on disk. */
export function placeBeside(hash: string, neighbour: string): string {
  return hash.slice(0, 19) + neighbour.slice(19, 28) + hash.slice(28);
}

export function createPiece(text: string, children: string[] = [], binary = false): Piece {
  return { hash: hashContent(`${binary ? 'binary' : children.join()}\n${text}`), text, children, binary };
}

/** The exact bytes that a piece and its descendants stand for. */
export function joinPieces(root: string, pieces: ReadonlyMap<string, Piece>): Buffer {
  const texts: string[] = [];
  const find = (id: string): Piece => {
    const piece = pieces.get(id);
    if (!piece) throw new Error(`piece ${id} of a stored body is missing`);
    return piece;
  };
  const write = ({ text, children }: Piece): void => {
    if (children.length === 0) return void texts.push(text);
    text.split(CHILD).forEach((between, index) => {
      texts.push(between);
      const child = children[index];
      if (child) write(find(child));
    });
  };
  const top = find(root);
  write(top);
  return Buffer.from(texts.join(''), top.binary ? 'base64' : 'utf8');
}
