export default class Shelves {
  retrieve(): Promise<unknown>;
}
