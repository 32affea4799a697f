package convert

import (
	"slices"
	"strings"

	"referee/models"
	"referee/referee/keys"
)

// keyboard joins a flow's downs and ups into presses.
type keyboard struct {
	// held are the modifiers that are down, and used is whether a key or a click has come with them.
	held []string
	used bool
	// down are the other keys that have not come up yet.
	down []string
}

func (k *keyboard) useModifiers() []string {
	k.used = true
	return slices.Clone(k.held)
}

// key returns the step's key, or warns that it is none.
func (c *carrier) key() (key keys.Key, known bool) {
	chord, err := keys.Parse(c.step.Key)
	if err != nil || len(chord) != 1 {
		c.warn("is left out: %.40q is no key of a US keyboard", c.step.Key)
		return keys.Key{}, false
	}
	return chord[0], true
}

func (c *carrier) keyDown() {
	switch key, known := c.key(); {
	case !known:
	case key.Modifier == 0:
		c.down = append(c.down, strings.ToLower(key.Name))
		c.add(models.Step{Action: models.ActionPress, Key: strings.Join(append(c.useModifiers(), key.Name), "+")})
	case !slices.Contains(c.held, key.Name):
		c.held, c.used = append(c.held, key.Name), false
	}
}

func (c *carrier) keyUp() {
	key, known := c.key()
	switch name := strings.ToLower(key.Name); {
	case !known:
	case slices.Contains(c.held, key.Name):
		if !c.used {
			c.add(models.Step{Action: models.ActionPress, Key: strings.Join(c.useModifiers(), "+")})
		}
		c.held = slices.DeleteFunc(c.held, func(held string) bool { return held == key.Name })
	case slices.Contains(c.down, name):
		c.down = slices.DeleteFunc(c.down, func(down string) bool { return down == name })
	default:
		c.warn("is left out: %q comes up without having gone down, as happens in typing that a change step holds", key.Name)
	}
}
