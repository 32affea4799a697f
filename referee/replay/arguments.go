package replay

import (
	"referee/models"
	"referee/referee/internal/playwright/matcher"
)

// arguments has the arguments of all the commands in js/commands.js.
type arguments struct {
	Value        string                `json:"value,omitempty"`
	Point        point                 `json:"point"`
	Calm         bool                  `json:"calm,omitempty"`
	Press        bool                  `json:"press,omitempty"`
	Again        bool                  `json:"again,omitempty"`
	KeepMenuShut bool                  `json:"keepMenuShut,omitempty"`
	Position     *models.Point         `json:"position,omitempty"`
	Toggle       bool                  `json:"toggle,omitempty"`
	Typed        string                `json:"typed,omitempty"`
	Replace      bool                  `json:"replace,omitempty"`
	MayOpen      bool                  `json:"mayOpen,omitempty"`
	HiddenToo    bool                  `json:"hiddenToo,omitempty"`
	Name         string                `json:"name,omitempty"`
	As           models.Reading        `json:"as,omitempty"`
	Matches      models.Matches        `json:"matches,omitempty"`
	Attribute    string                `json:"attribute,omitempty"`
	Matcher      *matcher.Matcher      `json:"matcher,omitempty"`
	Files        []uploadedFile        `json:"files,omitempty"`
	Failed       []string              `json:"failed,omitempty"`
	Offending    map[string][]int      `json:"offending,omitempty"`
	Acted        bool                  `json:"acted,omitempty"`
	Texts        []string              `json:"texts,omitempty"`
	WatchEffects bool                  `json:"watchEffects,omitempty"`
	Storage      *models.OriginStorage `json:"storage,omitempty"`
}
