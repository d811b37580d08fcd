// The socket to the server. A frame is a channel's number, a space and JSON; channel 0 carries notices.

const PROTOCOL = 'reins.1';
// The server's own close code, which comes with a reason for the person.
const TURNED_AWAY = 4000;
// Traffic keeps the worker from being stopped, which happens after 30 s without any.
const PING_EVERY = 20_000;
const LARGEST_FRAME = 60 << 20;

/** @typedef {{server: string, key: string}} Account */

export class Link {
  /** @type {'off' | 'connecting' | 'connected' | 'failed'} */
  state = 'off';
  problem = '';
  /** @type {Account | undefined} */
  account;
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  /** @type {number | undefined} */
  #retry;

  /** @param {{received: (channel: number, message: any) => void, lost: () => void, changed: () => void}} listeners */
  constructor(listeners) {
    this.listeners = listeners;
    setInterval(() => this.send(0, { type: 'ping' }), PING_EVERY);
  }

  /** @param {Account | undefined} account */
  use(account) {
    this.#socket?.close();
    this.#drop();
    [this.account, this.#failures] = [account, 0];
    this.#become(account ? 'connecting' : 'off');
    this.dial();
  }

  dial() {
    if (this.#socket || !this.account) return;
    clearTimeout(this.#retry);
    const { server, key } = this.account;
    const socket = new WebSocket(`${server.replace('http', 'ws')}/extension`, [PROTOCOL, `bearer.${key}`]);
    this.#socket = socket;
    socket.onmessage = ({ data }) => {
      if (this.#socket !== socket) return;
      const space = data.indexOf(' ');
      this.listeners.received(Number(data.slice(0, space)), JSON.parse(data.slice(space + 1)));
      if (this.state === 'connected') return;
      this.#failures = 0;
      this.#become('connected');
    };
    socket.onclose = (event) => this.#socket === socket && this.#closed(event, server);
  }

  /**
   * @param {CloseEvent} event
   * @param {string} server
   */
  async #closed({ code, reason }, server) {
    const wasConnected = this.state === 'connected';
    this.#drop();
    this.#retry = setTimeout(() => this.dial(), Math.min(250 * 2 ** this.#failures++, 3000));
    if (code === TURNED_AWAY) return this.#become('failed', reason);
    if (wasConnected) return this.#become('connecting');
    // A socket does not tell why it was refused.
    const answers = await fetch(`${server}/`, { method: 'HEAD', mode: 'no-cors', credentials: 'omit' }).then(
      () => true,
      () => false,
    );
    if (this.state === 'connected' || this.account?.server !== server) return;
    this.#become(
      'failed',
      answers
        ? 'The server refused the key. It may be mistyped, revoked or expired.'
        : 'The server does not answer. Is “reins serve” running?',
    );
  }

  #drop() {
    this.#socket = undefined;
    if (this.state === 'connected') this.listeners.lost();
  }

  /** @param {Link['state']} state */
  #become(state, problem = '') {
    [this.state, this.problem] = [state, problem];
    this.listeners.changed();
  }

  /**
   * @param {number} channel
   * @param {any} message
   */
  send(channel, message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const frame = `${channel} ${JSON.stringify(message)}`;
    // Only a long text is worth measuring in bytes.
    if (frame.length * 3 <= LARGEST_FRAME || new Blob([frame]).size <= LARGEST_FRAME) this.#socket.send(frame);
    else if (message.id)
      this.send(channel, { id: message.id, error: { code: -32000, message: 'the answer is larger than 60 MiB' } });
  }
}
