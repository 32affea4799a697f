package replay

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/chromium"
)

// noBodies keeps the browser from holding a copy of every response for us.
func noBodies() proto.NetworkEnable {
	none, posted := 0, 4096
	return proto.NetworkEnable{MaxTotalBufferSize: &none, MaxResourceBufferSize: &none, MaxPostDataSize: &posted}
}

// tabCommands set up a tab before it runs. A popup inherits nothing from its opener, and already has a document.
func (w *watcher) tabCommands(popup bool) []proto.Request {
	setup := w.setup
	commands := []proto.Request{
		proto.PageEnable{},
		proto.RuntimeEnable{},
		noBodies(),
		w.interception(),
		proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true, Filter: proto.TargetTargetFilter{{Type: "worker"}}},
		proto.RuntimeAddBinding{Name: watchBinding, ExecutionContextName: ourWorld},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: w.clock + trackerScript, RunImmediately: popup},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: w.scripts, WorldName: ourWorld, RunImmediately: popup},
		screenOf(setup.Viewport),
		proto.EmulationSetFocusEmulationEnabled{Enabled: true},
		proto.EmulationSetUserAgentOverride{UserAgent: setup.UserAgent, AcceptLanguage: setup.Locale},
		proto.EmulationSetLocaleOverride{Locale: strings.ReplaceAll(setup.Locale, "-", "_")},
		proto.EmulationSetTimezoneOverride{TimezoneID: setup.Timezone},
		proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: setup.ColorScheme}}},
	}
	if setup.Viewport.Touch {
		commands = append(commands, proto.EmulationSetTouchEmulationEnabled{Enabled: true})
	}
	return append(commands, throttle(setup.Network)...)
}

func (w *watcher) workerCommands(target chromium.Target) []proto.Request {
	commands := append([]proto.Request{proto.RuntimeEnable{}, noBodies()}, throttle(w.setup.Network)...)
	commands = append(commands, proto.RuntimeEvaluate{Expression: w.clock + quotaScript, Silent: true})
	if target.Type != "worker" {
		// A dedicated worker's requests are its page's. The other kinds make their own.
		commands = append(commands, w.interception(),
			proto.NetworkSetUserAgentOverride{UserAgent: w.setup.UserAgent, AcceptLanguage: w.setup.Locale})
	}
	return commands
}

// clockScript sets a clock to a time in RFC 3339, as of now. Every document of the attempt gets the same offset.
func clockScript(setTo string) string {
	wanted, err := time.Parse(time.RFC3339, setTo)
	if err != nil {
		return ""
	}
	source, _ := scripts.ReadFile("js/clock.js")
	return fmt.Sprintf("(() => { %s moveClock(%d); })();", source, wanted.UnixMilli()-time.Now().UnixMilli())
}

func screenOf(viewport models.Viewport) proto.Request {
	return proto.EmulationSetDeviceMetricsOverride{
		Width: viewport.Width, Height: viewport.Height, ScreenWidth: &viewport.Width, ScreenHeight: &viewport.Height,
		DeviceScaleFactor: viewport.Scale, Mobile: viewport.Mobile,
	}
}

func throttle(network models.Network) []proto.Request {
	if network.LatencyMS == 0 && network.DownKbps == 0 && network.UpKbps == 0 {
		return nil
	}
	bytesPerSecond := func(kbps float64) float64 {
		if kbps == 0 {
			return -1
		}
		return kbps * 1000 / 8
	}
	return []proto.Request{proto.NetworkEmulateNetworkConditions{
		Latency: network.LatencyMS, DownloadThroughput: bytesPerSecond(network.DownKbps), UploadThroughput: bytesPerSecond(network.UpKbps),
	}}
}
