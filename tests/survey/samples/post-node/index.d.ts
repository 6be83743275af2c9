interface Options {
  apiKey?: string;
  authToken?: string;
}

export declare class Client {
  constructor(keyOrOptions?: string | Options, more?: Options);
  rotate(secretRotation?: { days?: number }): Promise<unknown>;
  rename(request: { id: string; change: { title?: string; note?: string } }): Promise<unknown>;
  search(options?: { filter?: string }): Promise<unknown>;
  ping(options?: Record<string, string>): Promise<unknown>;
  letter(id: string): Promise<unknown>;
  cancel(id: string): Promise<unknown>;
  stamp(id: string): Promise<unknown>;
  sign(name: string): Promise<unknown>;
  greet(text: string, title?: string): Promise<unknown>;
  wave(name: string, words: string): Promise<unknown>;
  layout(blocks: { kind: string }[]): Promise<unknown>;
  trace(step?: string, label?: string): Promise<unknown>;
  browse(): Promise<unknown>;
  listFiles(box: string): Promise<unknown>;
  box(box: string): Promise<unknown>;
  desk(place: { city: string; floor: number }): { ring(): Promise<unknown> };
  listStamps(query?: { after?: string }): Promise<unknown>;
  weigh(options?: { unit?: string; exact?: boolean }): Promise<unknown>;
  draft(id: string): Promise<unknown>;
  folder(name: string): Promise<unknown>;
  print(options?: { image?: string; images?: string[]; include?: string[] }): Promise<unknown>;
  tag(options?: { clientName?: string }): Promise<unknown>;
  pick(options?: { maker?: "postjs" }): Promise<unknown>;
  watch(onData?: () => void): Promise<unknown>;
  parcel(name: string): Promise<unknown>;
  route(id: string): { walk(): Promise<unknown> };
  old: { mail: { runs: { cancel(): Promise<unknown> } } };
  peek(box: string): Promise<unknown>;
  show(box: string): Promise<unknown>;
  sendBigParcel(): Promise<unknown>;
}
