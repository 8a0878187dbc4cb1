package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	standardInput = "-"
	mebibyte      = 1 << 20
)

// input reads the text files that a command names. Two flags may both name standard input.
type input struct {
	cmd *cobra.Command
	// mostMiB is the size of the largest file, and 1 if it is 0.
	mostMiB int
	stdin   *string
}

func inputName(path string) string {
	if path == standardInput {
		return "standard input"
	}
	return path
}

func (in *input) read(path string) (string, error) {
	if path != standardInput {
		file, err := os.Open(expandHome(path))
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		return in.decode(in.cmd.Context(), file, path)
	}
	if in.stdin == nil {
		text, err := in.decode(in.cmd.Context(), in.cmd.InOrStdin(), path)
		if err != nil {
			return "", err
		}
		in.stdin = &text
	}
	return *in.stdin, nil
}

// decode gives up when ctx ends, since a terminal or a pipe may never close.
func (in *input) decode(ctx context.Context, file io.Reader, path string) (string, error) {
	mostMiB := cmp.Or(in.mostMiB, 1)
	var text strings.Builder
	done := make(chan error, 1)
	go func() {
		decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
		_, err := io.Copy(&text, io.LimitReader(decoded, int64(mostMiB)*mebibyte+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if text.Len() > mostMiB*mebibyte {
			err = fmt.Errorf("%s is too large: the limit is %d MiB", inputName(path), mostMiB)
		}
		return text.String(), err
	}
}
