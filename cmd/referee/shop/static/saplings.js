const PRICE = 19.99;
const fields = document.querySelector('#saplings').elements;

fields.last.addEventListener('input', () => {
  fields.last.value = fields.last.value.trimStart();
});

fields.count.addEventListener('input', () => {
  document.querySelector('[data-testid=to-pay]').textContent = `£${(PRICE * fields.count.value).toFixed(2)}`;
});

fields.reserve.addEventListener('click', () => {
  fields.answer.value = 'Reserved. We will write when they are in.';
});
