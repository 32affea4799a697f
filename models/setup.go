package models

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// Setup describes the browser that a finding was seen in. Zero fields stand for the defaults.
type Setup struct {
	// BaseURL is that of one of the project's environments. Empty means the default one.
	BaseURL     string   `json:"base_url,omitempty"`
	Viewport    Viewport `json:"viewport,omitzero"`
	UserAgent   string   `json:"user_agent,omitempty"`
	Network     Network  `json:"network,omitzero"`
	Account     string   `json:"account,omitempty"`
	Locale      string   `json:"locale,omitempty"`
	Timezone    string   `json:"timezone,omitempty"`
	ColorScheme string   `json:"color_scheme,omitempty"`
	// Time, in RFC 3339, sets the page's clock, which then runs on.
	Time string `json:"time,omitempty"`
}

// Viewport is the size of the page in CSS pixels, and the kind of screen.
type Viewport struct {
	Width  int     `json:"width,omitempty"`
	Height int     `json:"height,omitempty"`
	Scale  float64 `json:"scale,omitempty"`
	Mobile bool    `json:"mobile,omitempty"`
	Touch  bool    `json:"touch,omitempty"`
}

// Network throttles an attempt. Zero values leave it at full speed. A kbps is 125 bytes a second.
type Network struct {
	// Preset is the name that the figures came from, if any. A network with a preset is written as that name.
	Preset    string  `json:"-"`
	LatencyMS float64 `json:"latency_ms,omitempty"`
	DownKbps  float64 `json:"down_kbps,omitempty"`
	UpKbps    float64 `json:"up_kbps,omitempty"`
}

// NetworkPreset returns a named network, with the figures that Chrome's DevTools uses for it.
func NetworkPreset(name string) (network Network, known bool) {
	switch name {
	case "none":
		return Network{}, true
	case "fast-4g":
		return Network{Preset: name, LatencyMS: 165, DownKbps: 8100, UpKbps: 1350}, true
	case "slow-4g":
		return Network{Preset: name, LatencyMS: 562.5, DownKbps: 1440, UpKbps: 675}, true
	case "3g":
		return Network{Preset: name, LatencyMS: 2000, DownKbps: 400, UpKbps: 400}, true
	default:
		return Network{}, false
	}
}

// MarshalJSON writes a preset as its name, and any other network as its figures.
func (n Network) MarshalJSON() ([]byte, error) {
	type plain Network
	if n.Preset != "" {
		return json.Marshal(n.Preset)
	}
	return json.Marshal(plain(n))
}

// UnmarshalJSON reads a preset's name, or figures.
func (n *Network) UnmarshalJSON(data []byte) error {
	type plain Network
	var name *string
	if json.Unmarshal(data, &name) != nil || name == nil {
		return json.Unmarshal(data, (*plain)(n))
	}
	preset, known := NetworkPreset(*name)
	if !known {
		return fmt.Errorf("no network is called %q", *name)
	}
	*n = preset
	return nil
}

// WithDefaults fills in what the setup leaves open, so that no attempt inherits anything from its machine.
func (s Setup) WithDefaults() Setup {
	s.Viewport.Width = cmp.Or(s.Viewport.Width, 1280)
	s.Viewport.Height = cmp.Or(s.Viewport.Height, 720)
	s.Viewport.Scale = cmp.Or(s.Viewport.Scale, 1)
	s.Locale = cmp.Or(s.Locale, "en-US")
	s.Timezone = cmp.Or(s.Timezone, "UTC")
	s.ColorScheme = cmp.Or(s.ColorScheme, "light")
	return s
}
