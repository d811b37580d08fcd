// Walks the drawn page into a tree of lines. It keeps its own stack, since pages nest deeply.

import { hasPointerHandler, shadowOf } from '../dom/bridge.js';
import { isClickable } from './clickable.js';
import { lineOf, titleOf } from './describe.js';
import { childrenOf, collapse, idOf, isFrame, rangeOf } from '../dom/dom.js';
import { withoutUnseen } from '../dom/matching.js';
import { styleOf } from '../dom/memo.js';
import { generatedText } from '../dom/generated.js';
import { nameOf } from './names.js';
import { appendBranch, finishBranch, shortenOptions } from './prune.js';
import { foldCalendar } from './calendar.js';
import { editorAround, isEditor } from '../dom/editor.js';
import { isOperableRow } from './grid.js';
import { enterScope, faceOf, overlaps, scopeAround, showsText } from '../dom/visibility.js';
import { isControl, isEditingHost, roleOf } from './roles.js';
import { childrenNear, distanceFromView, firstOffsetInView, isOutside } from './viewport.js';
import { drawnColumns, virtualRange } from './virtual.js';
import { watchRoot } from '../dom/watch.js';
import { CELL_ROLES, LEAF_TAGS, STRUCTURE_ROLES, UNRENDERED_TAGS, setOf } from '../dom/vocabulary.js';

/** @typedef {import('./describe.js').Line} Line */
/** @typedef {import('../dom/visibility.js').Scope} Scope */
/** @typedef {'block' | 'word' | 'inline'} Flow how an element's text is set off from the text around it */
/** @typedef {{line: Line, element: Element, children: Branch[]}} Branch */

/**
 * @typedef {object} WalkOptions
 * @property {import('./describe.js').Detail} detail
 * @property {number} allowance about how many bytes to gather before giving up
 * @property {boolean} [controlsOnly] only controls count against the allowance
 * @property {import('./viewport.js').Window} [window] the part of the page to keep to
 */

/**
 * @typedef {object} Level
 * @property {Element} element
 * @property {Scope} scope
 * @property {ArrayLike<Node>} children
 * @property {number} next
 * @property {Branch} owner where its content goes
 * @property {boolean} ownsBranch
 * @property {Flow} flow
 * @property {boolean} fixed
 * @property {Element} block
 * @property {number} y
 * @property {boolean} tall its text may be far from its top
 * @property {boolean} muted its text is already the name of a control
 * @property {boolean} inControl
 */

const PHRASE_TAGS = setOf('span strong b em i small code time svg');
const MAX_VISITS = 30000;
const LONG_TEXT = 2000;
/** What a line costs beyond its words: a ref, quotes, spaces and some indent. */
const LINE_OVERHEAD = 10;

export class Walk {
  /** @param {WalkOptions} options */
  constructor(options) {
    this.options = options;
    this.spent = 0;
    this.visits = 0;
    this.stopped = false;
    /** @type {Level[]} */
    this.stack = [];
    /** Text that has been read and has no line yet. @type {{text: string, level: Level, y: number} | null} */
    this.run = null;
  }

  /** @param {Element} root @returns {Branch[]} */
  from(root) {
    const scope = scopeAround(root);
    /** @type {Branch} */
    const owner = { line: { id: 0, role: '' }, element: root, children: [] };
    if (!scope) return [];
    this.stack = [
      {
        element: root,
        scope,
        children: [root],
        next: 0,
        owner,
        ownsBranch: false,
        flow: 'block',
        fixed: false,
        block: root,
        y: 0,
        tall: false,
        muted: false,
        inControl: false,
      },
    ];
    for (let level; (level = this.stack.at(-1));) {
      const child = this.stopped ? undefined : level.children[level.next++];
      if (!child) this.leave(level);
      else if (child.nodeType === Node.TEXT_NODE) this.read(/** @type {Text} */ (child), level);
      else if (child.nodeType === Node.ELEMENT_NODE) this.enter(/** @type {Element} */ (child), level);
    }
    this.endRun();
    return owner.children;
  }

  /** @param {number} bytes @param {number} y */
  spend(bytes, y) {
    const { allowance, window } = this.options;
    this.spent += bytes;
    if (this.spent <= allowance) return;
    // What is in view may come later in the document, so a windowed walk goes on for that alone.
    if (window) window.margin = 0;
    if (!window || (y === 0 && this.spent > 4 * allowance)) this.stopped = true;
  }

  /** @param {Element} element @param {Level} outer */
  enter(element, outer) {
    const tag = element.localName;
    if (++this.visits > MAX_VISITS && this.options.allowance < Infinity) this.stopped = true;
    if (UNRENDERED_TAGS.has(tag) || element.hasAttribute('inert')) return;
    if (tag === 'br') return this.endRun();
    const style = styleOf(element);
    const scope = enterScope(element, style, outer.scope);
    const { window } = this.options;
    if (!scope && tag !== 'input' && tag !== 'area') return;
    const placed = scope?.rect ?? (outer.tall && scope?.display === 'inline' ? element.getBoundingClientRect() : null);
    if (window && scope && placed && isOutside(element, placed, scope, window)) return this.endRun();
    const y = placed && scope ? distanceFromView(placed, scope.own) : outer.y;
    const fixed = outer.fixed || Boolean(scope?.floats && style.position === 'fixed');
    const line = this.lineFor(element, style, scope, outer);
    const flow = line ? 'block' : flowOf(element, scope, outer);
    this.separate(flow);
    const owner = line ? { line, element, children: [] } : outer.owner;
    if (line) {
      line.y = y;
      if (fixed) line.fixed = true;
      const size = LINE_OVERHEAD + line.role.length + (line.name?.length ?? 0) + (line.value?.length ?? 0);
      if (line.operable || (!this.options.controlsOnly && line.name && line.role !== 'heading')) this.spend(size, y);
    }
    if (!scope) return void (line && appendBranch(outer.owner, owner));
    if (!element.firstChild && !line?.name && scope.rect?.width && scope.shown && !scope.faded && !outer.muted)
      this.readGenerated(element, outer, owner, y);
    const inline = scope.display === 'inline' || scope.display === 'contents';
    this.stack.push({
      element,
      scope,
      owner,
      y,
      flow,
      fixed,
      children: line && saysOnlyItsName(element, line) ? [] : this.contentOf(element, style, scope),
      next: 0,
      ownsBranch: line !== null,
      block: flow === 'block' && !inline ? element : outer.block,
      tall: placed ? placed.height > innerHeight : outer.tall,
      muted:
        outer.muted ||
        (tag === 'label' && namesItsControl(element)) ||
        (outer.inControl && element.ariaHidden === 'true') ||
        (!inline && isEditor(element)),
      inControl: outer.inControl || Boolean(line?.operable && line.role !== 'clickable' && !scope.scrolls),
    });
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Scope} scope @returns {ArrayLike<Node>} */
  contentOf(element, style, scope) {
    if (LEAF_TAGS.has(element.localName) || isEditingHost(element) || isFrame(element) || editorAround(element))
      return [];
    if (scope.rect && style.contentVisibility === 'hidden') return [];
    const root = shadowOf(element);
    if (root) watchRoot(root);
    const children = childrenOf(element);
    return this.options.window ? childrenNear(children, scope, this.options.window) : children;
  }

  /**
   * @param {Element} element @param {CSSStyleDeclaration} style @param {Scope | null} scope @param {Level} outer
   * @returns {Line | null}
   */
  lineFor(element, style, scope, outer) {
    const { detail } = this.options;
    const role = roleOf(element);
    if (isControl(element, role)) {
      // A widget may keep a field for the form alone, hidden from everyone.
      const decoy =
        element.ariaHidden === 'true' && element.getAttribute('tabindex') === '-1' && (outer.muted || scope?.faded);
      if (decoy || (role === 'canvas' && outer.muted) || !faceOf(element, scope)) return null;
      return { ...lineOf(element, role, titleOf(element).name, detail), operable: true };
    }
    if (!scope?.shown) return null;
    if (!outer.muted && role !== 'iframe' && isClickable(element, style) && faceOf(element, scope)) {
      const kept = STRUCTURE_ROLES.has(role) && role !== 'listitem' && role !== 'group';
      const name = role === 'row' ? nameOf(element) : titleOf(element).name;
      return { ...lineOf(element, kept ? role : 'clickable', name, detail), operable: true };
    }
    // A row of plain cells is one line, so its cells get their refs from a snapshot of that row.
    const isOwnCell = role === 'gridcell' && element.hasAttribute('tabindex') && roleOf(this.stack[0].element) === 'row';
    if (isOwnCell) return { ...lineOf(element, role, titleOf(element).name, detail), operable: true };
    const rows = scope.scrolls || element.hasAttribute('aria-rowcount') ? virtualRange(element) : '';
    const range = [rows, drawnColumns(element)].filter(Boolean).join(', ');
    if (!STRUCTURE_ROLES.has(role) && !scope.scrolls) return null;
    if (role === 'img' && (scope.faded || element.ariaHidden === 'true')) return null;
    if (role === 'iframe' && (!scope.rect || scope.rect.width < 3 || scope.rect.height < 3)) return null;
    const pane = scope.scrolls && !STRUCTURE_ROLES.has(role);
    const named = CELL_ROLES.has(role) || (role === 'heading' && scope.faded) ? '' : nameOf(element);
    const line = lineOf(element, pane ? 'group' : role, named, detail);
    if (scope.scrolls || (role === 'row' && isOperableRow(element))) line.operable = true;
    if (scope.scrolls || range)
      line.states = [...(line.states ?? []), ...(scope.scrolls ? ['scrollable'] : []), ...(range ? [range] : [])];
    return line;
  }

  /** @param {Level} level */
  leave(level) {
    this.stack.pop();
    this.separate(level.flow);
    const outer = this.stack.at(-1);
    const isAbridged = level.ownsBranch && !this.options.detail.all && this.stack.length > 1;
    if (isAbridged && /^(grid|table|listbox)$/.test(level.owner.line.role)) foldCalendar(level.owner);
    if (isAbridged && level.owner.line.role === 'listbox') shortenOptions(level.owner);
    if (level.ownsBranch && outer) for (const branch of finishBranch(level.owner)) appendBranch(outer.owner, branch);
  }

  /** @param {Text} node @param {Level} level */
  read(node, level) {
    if (level.muted || !level.scope.shown || level.scope.faded) return;
    let text = node.data;
    let { y } = level;
    if (!text.trim()) {
      if (this.run) this.run.text += text;
      return;
    }
    if (!showsText(level.element, level.scope)) return;
    const { window, allowance, controlsOnly } = this.options;
    if (level.tall && allowance < Infinity) {
      const rect = rangeOf(node).getBoundingClientRect();
      if (!overlaps(rect, level.scope.inner.reach)) return;
      if (window && isOutside(level.element, rect, { ...level.scope, own: level.scope.inner }, window, false)) return;
      y = distanceFromView(rect, level.scope.inner);
      if (window && text.length > LONG_TEXT && rect.top < level.scope.inner.top) {
        window.skippedAbove = true;
        text = `…${text.slice(firstOffsetInView(node, level.scope.inner.top))}`;
      }
    }
    if (text.length > allowance) text = text.slice(0, allowance + 1);
    if (this.run && this.run.y !== y && this.run.text.length > LONG_TEXT / 10) this.endRun();
    this.run ??= { text: '', level, y };
    if (y === 0) this.run.y = 0;
    this.run.text += text;
    if (!controlsOnly && !level.inControl) this.spend(text.length > 200 ? text.length : text.trim().length, y);
  }

  /**
   * An empty element may be drawn with text from its style, as line numbers often are.
   * @param {Element} element @param {Level} outer @param {Branch} owner @param {number} y
   */
  readGenerated(element, outer, owner, y) {
    const text = LEAF_TAGS.has(element.localName)
      ? ''
      : generatedText(element, '::before') + generatedText(element, '::after');
    if (!text || outer.inControl) return;
    this.run ??= { text: '', level: { ...outer, owner }, y };
    this.run.text += text;
  }

  /** @param {Flow} flow */
  separate(flow) {
    if (flow === 'block') this.endRun();
    else if (flow === 'word' && this.run) this.run.text += ' ';
  }

  endRun() {
    if (!this.run) return;
    const { text, level, y } = this.run;
    this.run = null;
    const keepsLines =
      text.includes('\n') && styleOf(level.block).getPropertyValue('white-space-collapse') !== 'collapse';
    const name = keepsLines
      ? withoutUnseen(text)
          .replace(/^\s*\n/, '')
          .trimEnd()
      : collapse(text.replace(/[\ue000-\uf8ff]/g, ''));
    // What merely separates two links is not worth a line.
    if (/^[\s,.;:|·•]*$/.test(name)) return;
    appendBranch(level.owner, {
      line: { id: idOf(level.block), role: 'text', name, y, fixed: level.fixed || undefined },
      element: level.block,
      children: [],
    });
  }
}

/**
 * @param {Element} element
 * @param {Scope | null} scope
 * @param {{element: Element, scope: Scope}} outer
 * @returns {Flow}
 */
export function flowOf(element, scope, outer) {
  if (!scope || scope.display === 'inline' || scope.display === 'contents') return 'inline';
  // In a flex row every child counts as a block, though a span there is still part of its line.
  const inRow =
    outer.scope.display.endsWith('flex') &&
    PHRASE_TAGS.has(element.localName) &&
    styleOf(outer.element).flexDirection === 'row';
  return inRow || scope.display.startsWith('inline') ? 'word' : 'block';
}

/** Most links and buttons hold nothing that their name has not said. @param {Element} control @param {Line} line */
function saysOnlyItsName(control, line) {
  if (
    (line.role !== 'link' && line.role !== 'button') ||
    !line.name ||
    line.name.endsWith('…') ||
    line.name.length > 80
  )
    return false;
  for (let part = /** @type {Element | null} */ (control); part; part = part.firstElementChild) {
    if (
      part.childElementCount > 1 ||
      shadowOf(part) ||
      part.hasAttribute('aria-label') ||
      part.hasAttribute('aria-labelledby')
    )
      return false;
    if (part !== control && (!PHRASE_TAGS.has(part.localName) || part.hasAttribute('role') || hasPointerHandler(part)))
      return false;
  }
  return true;
}

/** @param {Element} label */
function namesItsControl(label) {
  const { control } = /** @type {HTMLLabelElement} */ (label);
  return (
    control !== null &&
    !control.hasAttribute('aria-label') &&
    !control.hasAttribute('aria-labelledby') &&
    !nameOf(control).endsWith('…') &&
    faceOf(control) !== null
  );
}
