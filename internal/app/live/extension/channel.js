// One session of the server: its protocol calls, and the events of the tabs that it has been given.
import { answerForBrowser, describe } from './browser.js';
import { noteDownload } from './downloads.js';
import { whyNot } from './places.js';
import { Refusal, keepOpen, vet } from './rules.js';
import { byLastUse, inTurn, markUsed, shares } from './shares.js';

/** @typedef {{id: number, sessionId?: string, method: string, params?: any}} Call */

export class Channel {
  /** @type {Set<string>} the sessions of the tabs that the server has been told of */
  #announced = new Set();
  #listening = false;

  /**
   * @param {number} number
   * @param {(message: object) => void} send
   */
  constructor(number, send) {
    this.number = number;
    this.send = send;
  }

  /** @param {Call} call */
  async answer({ id, sessionId, method, params }) {
    try {
      const result = await (sessionId
        ? this.#forward(sessionId, method, params ?? {})
        : this.#answerItself(method, params ?? {}));
      this.send({ id, result: result ?? {} });
    } catch (error) {
      this.send({ id, error: asProtocolError(/** @type {Error} */ (error)) });
    }
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  async #answerItself(method, params) {
    if (method !== 'Target.setAutoAttach') return answerForBrowser(method, params);
    return inTurn(async () => {
      this.#listening = true;
      for (const each of byLastUse()) await this.announce(each);
    });
  }

  /**
   * Nothing is awaited before the call is made, so calls keep their order.
   * @param {string} sessionId
   * @param {string} method
   * @param {any} params
   */
  async #forward(sessionId, method, params) {
    const share = [...shares.values()].find(({ hold }) => hold?.session === sessionId || hold?.children.has(sessionId));
    const hold = share?.hold;
    if (!hold) throw new Error('Session with given id not found.');
    const call = vet(hold, { sessionId, method, params });
    if (method.startsWith('Input.') || method === 'Runtime.callFunctionOn') markUsed(share);
    const isGesture = /^(mousePressed|keyDown|rawKeyDown|touchEnd)$/.test(params.type) || Boolean(params.userGesture);
    if (isGesture || method === 'Page.navigate') [hold.acted, hold.mayOpen] = [Date.now(), isGesture];
    const debuggee = sessionId === hold.session ? { tabId: share.tabId } : { tabId: share.tabId, sessionId };
    if (params.userGesture && !share.own) keepOpen(hold, debuggee, params.uniqueContextId);
    const result = /** @type {any} */ (await chrome.debugger.sendCommand(debuggee, ...call));
    if (shares.get(share.tabId)?.hold !== hold) throw new Error('Session with given id not found.');
    if (method !== 'Page.getNavigationHistory') return result;
    const entries = /** @type {{id: number, url: string}[]} */ (result.entries);
    hold.history = new Set(entries.filter(({ url }) => !whyNot(url)).map(({ id }) => id));
    return { ...result, entries: entries.map(({ id, url }) => ({ id, url: url === 'about:blank' ? url : '' })) };
  }

  /** @param {import('./shares.js').Share} share */
  async announce(share) {
    const { hold } = share;
    const targetInfo = this.#listening && hold && (await describe(share).catch(() => {}));
    if (!targetInfo || shares.get(share.tabId)?.hold !== hold || this.#announced.has(hold.session)) return;
    this.#announced.add(hold.session);
    this.send({
      method: 'Target.attachedToTarget',
      params: { sessionId: hold.session, targetInfo, waitingForDebugger: false },
    });
  }

  /** @param {import('./shares.js').Hold} hold */
  withdraw({ session, target }) {
    if (this.#announced.delete(session))
      this.send({ method: 'Target.detachedFromTarget', params: { sessionId: session, targetId: target } });
  }

  /**
   * @param {import('./shares.js').Hold} hold
   * @param {string | undefined} child
   * @param {string} method
   * @param {any} params
   */
  report(hold, child, method, params) {
    if (!this.#announced.has(hold.session)) return;
    if (method === 'Page.downloadWillBegin') noteDownload(params);
    if (method.startsWith('Page.download')) this.send({ method: method.replace('Page', 'Browser'), params });
    else this.send({ sessionId: child ?? hold.session, method, params });
  }
}

/** @param {Error} error */
function asProtocolError(error) {
  if (error instanceof Refusal) return { code: error.code, message: error.message };
  try {
    // The debugger gives Chrome's own errors as JSON.
    const { code, message } = JSON.parse(error.message);
    return { code, message };
  } catch {
    return { code: -32000, message: error.message };
  }
}
