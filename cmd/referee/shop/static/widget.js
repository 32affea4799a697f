(function showRating(summary) {
  document.querySelector('#review-widget').textContent = `${summary.stars} out of 5, from made-up ratings`;
})({ stars: 4.8 });
