package main

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/search"
)

func TestVersionNamesTheKernelThatACountWouldUse(t *testing.T) {
	var text, encoded bytes.Buffer
	if execute(t.Context(), []string{"version"}, &text, io.Discard) != 0 ||
		execute(t.Context(), []string{"version", "--json"}, &encoded, io.Discard) != 0 {
		t.Fatal("version failed")
	}
	var report versionReport
	if err := json.Unmarshal(encoded.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	if report.Kernel != search.Kernels()[0] || report.Release == "" || report.PlanVersion != search.PlanVersion {
		t.Errorf("report = %+v", report)
	}
	for _, want := range []string{"nqueens " + report.Release + "\n", " " + string(report.Kernel) + "\n"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q lacks %q", &text, want)
		}
	}
}
