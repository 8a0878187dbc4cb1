package logging

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"
)

func TestARepeatedWarningIsWrittenOnceAMinute(t *testing.T) {
	var out bytes.Buffer
	handler := Throttled(slog.New(slog.NewTextHandler(&out, nil))).With("host", "a").Handler()
	start := time.Now()
	for second := range 90 {
		for message, level := range map[string]slog.Level{"down": slog.LevelWarn, "done": slog.LevelInfo} {
			if err := handler.Handle(t.Context(), slog.NewRecord(start.Add(time.Duration(second)*time.Second), level, message, 0)); err != nil {
				t.Fatal(err)
			}
		}
	}
	log := out.String()
	if strings.Count(log, "msg=down") != 2 || strings.Count(log, "repeats=59") != 1 || strings.Count(log, "msg=done") != 90 {
		t.Error(log)
	}
}
