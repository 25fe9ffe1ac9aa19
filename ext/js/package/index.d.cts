/** The path of the extension for this machine. Throws if the package has none. */
export function getLoadablePath(): string;

/** Loads the extension into a connection of better-sqlite3, or one of node:sqlite with `allowExtension`. */
export function load(db: { loadExtension(path: string): unknown }): void;
