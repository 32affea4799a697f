package replay

import (
	"math/rand/v2"

	"referee/models"
)

// makeFresh makes up a bundle's values. They are plain enough for any form: letters alone, and a number that fits 32 bits.
func makeFresh(fresh models.Fresh) models.Values {
	if len(fresh) == 0 {
		return nil
	}
	values := models.Values{}
	for name, kind := range fresh {
		//exhaustive:enforce
		switch kind {
		case models.FreshWord:
			values[name] = models.Text(randomWord(12))
		case models.FreshEmail:
			// No mail is ever delivered to this domain.
			values[name] = models.Text(randomWord(12) + "@example.com")
		case models.FreshNumber:
			values[name] = models.Number(float64(100_000_000 + rand.IntN(900_000_000)))
		}
	}
	return values
}

// randomWord has no vowels, so it spells nothing that a site would refuse or find.
func randomWord(length int) string {
	const letters = "bcdfghjklmnpqrstvwxz"
	word := make([]byte, length)
	for i := range word {
		word[i] = letters[rand.IntN(len(letters))]
	}
	return string(word)
}
