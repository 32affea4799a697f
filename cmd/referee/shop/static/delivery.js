async function showSlots(slots) {
  const response = await fetch('/api/delivery-slots');
  if (!response.ok) {
    slots.className = 'error';
    slots.textContent = 'We could not load the slots. Please try again.';
    return;
  }
  slots.replaceChildren(...(await response.json()).map((name) => {
    const slot = document.createElement('p');
    slot.dataset.testid = 'slot';
    slot.textContent = name;
    return slot;
  }));
}

showSlots(document.querySelector('#slots'));
