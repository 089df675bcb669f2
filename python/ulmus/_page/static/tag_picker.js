// Choosing a row's tags: each is ticked as a class would be chosen, and Enter saves them all.
import { labelName } from "./classes.js";
import { byId, counted, muted } from "./dom.js";
import { KEYS, Picker, keyedClasses } from "./picker.js";
import { NO_TAG, joinTags, splitTags } from "./tasks.js";

export class TagPicker extends Picker {
  constructor(...handlers) {
    super(...handlers);
    this.startWith({});
  }

  // Ticks are for a `subject`; without one, a single tag's name is chosen. The guesses stay as they
  // were first shown, so that a fit that ends meanwhile moves no tick and no key.
  show(state, options) {
    const isBlank = !this.ticked.size && !(this.start.guesses || []).length;
    if (isBlank || options.subject !== this.start.subject) this.startWith(options);
    super.show(state, this.isTicking ? { ...options, guesses: this.start.guesses } : options);
  }

  get isTicking() {
    return this.start.subject !== undefined;
  }

  startWith(options) {
    this.start = options;
    this.ticked = new Set(this.isTicking && options.marked ? splitTags(options.marked) : []);
  }

  takeBack() {
    const before = joinTags([...this.ticked]);
    this.startWith(this.start);
    return joinTags([...this.ticked]) !== before;
  }

  listed() {
    if (!this.isTicking) return super.listed();
    const [keys, lastKey] = [KEYS.slice(0, -1), KEYS[KEYS.length - 1]];
    const known = keyedClasses(this.state.classes, this.guesses, keys);
    const isAdded = (name) => name !== NO_TAG && !known.some((option) => option.name === name);
    return [
      ...known.filter(({ key }) => key),
      { name: NO_TAG, key: known.some(({ name }) => name === lastKey) ? null : lastKey },
      ...[...this.ticked].filter(isAdded).map((name) => ({ name })),
      ...known.filter(({ key }) => !key),
    ];
  }

  isMarked(name) {
    return this.isTicking ? this.ticked.has(name) : super.isMarked(name);
  }

  // The first options are the likeliest, and stay in view.
  scrollTo(active) {
    if (this.typed || !this.isTicking) super.scrollTo(active);
  }

  // With many tags, some that are ticked lie out of sight in the list.
  render() {
    super.render();
    this.list.setAttribute("aria-multiselectable", this.isTicking);
    const label = joinTags([...this.ticked]);
    byId("ticked").hidden = !this.isTicking;
    byId("ticked").replaceChildren(
      label ? labelName(this.state, label) : muted(`Tick every tag that fits, or “${NO_TAG}”.`),
    );
  }

  async pick(name) {
    if (!this.isTicking) return super.pick(name);
    const { ticked } = this;
    if (name === NO_TAG) ticked.clear();
    const parts = splitTags(name.replaceAll(",", "|"));
    const areKnown = parts.every((part) => this.state.classes.some((tag) => tag.name === part));
    for (const tag of areKnown ? parts : splitTags(name).filter(Boolean))
      if (!ticked.delete(tag)) ticked.add(tag);
    ticked.delete(NO_TAG);
    if (!ticked.size) ticked.add(NO_TAG);
    if (this.typed) this.clear();
    return this.onChange();
  }

  primary(usual) {
    if (!this.ticked.size) return usual;
    const tags = this.ticked.has(NO_TAG) ? "with no tag" : counted(this.ticked.size, "tag");
    const verb = this.start.adds && !this.ticked.has(NO_TAG) ? "Add" : "Save";
    return { text: `${verb} ${tags}`, run: () => this.save() };
  }

  async save() {
    const { start } = this;
    const isSaved = await this.choose(joinTags([...this.ticked]));
    if (isSaved && this.start === start) this.startWith({});
    this.onChange();
  }
}
