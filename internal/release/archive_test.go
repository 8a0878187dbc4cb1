package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

var sample = []file{{"nqueens", 0o755, []byte("#!/bin/sh\necho unpacked\n")}, {"completions/_nqueens", 0o644, []byte("zsh")}}

func TestUnpackedTarHoldsARunnableProgram(t *testing.T) {
	archive, err := packTar("folder", time.Unix(1e9, 0), sample)
	if err != nil {
		t.Fatal(err)
	}
	unpack := exec.Command("tar", "-xzf", "-")
	unpack.Dir, unpack.Stdin = t.TempDir(), bytes.NewReader(archive)
	if said, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("tar: %v: %s", err, said)
	}
	said, err := exec.Command(filepath.Join(unpack.Dir, "folder", "nqueens")).Output()
	if err != nil || string(said) != "unpacked\n" {
		t.Errorf("the program said %q, %v", said, err)
	}
}

func TestZipHoldsEveryFile(t *testing.T) {
	archive, err := packZip("folder", time.Unix(1e9, 0), sample)
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range sample {
		if got, err := fs.ReadFile(unpacked, "folder/"+want.name); err != nil || !bytes.Equal(got, want.data) {
			t.Errorf("%s holds %q, %v", want.name, got, err)
		}
	}
}
