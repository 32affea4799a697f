package server

import (
	"errors"
	"io"
	"log/slog"

	"github.com/spf13/pflag"
)

// logSettings say what is logged, and in which form.
type logSettings struct {
	level  slog.Level
	format logFormat
}

func (s *logSettings) declare(flags *pflag.FlagSet) {
	flags.TextVar(&s.level, "log-level", slog.LevelInfo, "log from this `LEVEL` up: debug, info, warn or error")
	flags.TextVar(&s.format, "log-format", logText, "write the log in this `FORMAT`: text or json")
}

func (s logSettings) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.level}
	if s.format == logJSON {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

type logFormat string

const (
	logText logFormat = "text"
	logJSON logFormat = "json"
)

func (f logFormat) MarshalText() ([]byte, error) { return []byte(f), nil }

func (f *logFormat) UnmarshalText(text []byte) error {
	if *f = logFormat(text); *f != logText && *f != logJSON {
		return errors.New("use text or json")
	}
	return nil
}
