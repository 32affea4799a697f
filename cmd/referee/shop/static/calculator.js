document.querySelector('#calculator').addEventListener('submit', function calculate(event) {
  event.preventDefault();
  const fields = event.target.elements;
  const litres = Math.round(fields.area.value * fields.depth.value * 10);
  fields.litres.value = `You need ${litres} litres.`;
});
