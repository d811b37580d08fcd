document.querySelector('#send').addEventListener('click', async function send() {
  try {
    const order = await (await fetch('/order.json')).json();
    document.title = order.customer.address.city; // bug: plain-swallowed
  } catch {
    // The order is sent anyway.
  }
});

document.querySelector('#sum').onclick = function sum() {
  document.title = document.querySelector('#total').value; // bug: plain-field
};

document.querySelector('#undo')?.addEventListener('click', () => history.back());

document.querySelector('#track').onclick = async function track() {
  try {
    const response = await fetch('plain.css');
    document.title = (await response.json()).state; // bug: plain-json
  } catch {
    // The parcel is on its way.
  }
};
