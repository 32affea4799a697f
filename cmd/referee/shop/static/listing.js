const controls = document.querySelector('.controls');
controls.addEventListener('change', () => controls.submit());
