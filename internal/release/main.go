// Command release builds the release archives and their checksums.
//
//	go run ./internal/release v1.2.0
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

const allTargets = "linux/amd64,linux/amd64/cuda,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	out := flag.String("out", "dist", "directory for the archives")
	targets := flag.String("targets", allTargets, "systems to build for")
	flag.Parse()
	if flag.NArg() != 1 || !semver.IsValid(flag.Arg(0)) {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/release [-out DIR] [-targets OS/ARCH[/TAG],...] v1.2.0")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *out, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

type release struct {
	version, commit string
	date            time.Time // the commit's, so that a rebuild gives the same bytes
	shared          []file    // in every archive
}

func run(version, out string, targets []string) error {
	r := release{version: version}
	var err error
	if r.commit, r.date, err = cleanCommit(); err != nil {
		return err
	}
	if r.shared, err = sharedFiles(); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		name, archive, err := r.build(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// cleanCommit refuses an edited tree: subtotals name the commit that computed them.
func cleanCommit() (string, time.Time, error) {
	changes, err := output(nil, "git", "status", "--porcelain")
	if err != nil {
		return "", time.Time{}, err
	}
	if len(changes) > 0 {
		return "", time.Time{}, errors.New("the tree has uncommitted changes (see git status)")
	}
	head, err := output(nil, "git", "log", "-1", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return "", time.Time{}, err
	}
	var commit string
	var seconds int64
	_, err = fmt.Sscan(string(head), &commit, &seconds)
	return commit, time.Unix(seconds, 0).UTC(), err
}

func sharedFiles() ([]file, error) {
	manual, err := output(nil, "git", "ls-files", "-z", "LICENSE", "README.md", "docs", "deploy")
	if err != nil {
		return nil, err
	}
	var files []file
	for name := range strings.FieldsFuncSeq(string(manual), func(r rune) bool { return r == 0 }) {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, data})
	}
	for _, completion := range []struct{ shell, name string }{
		{"bash", "nqueens.bash"}, {"zsh", "_nqueens"}, {"fish", "nqueens.fish"}, {"powershell", "nqueens.ps1"},
	} {
		script, err := output(nil, "go", "run", "-trimpath", "./cmd/nqueens", "completion", completion.shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/" + completion.name, 0o644, script})
	}
	return files, nil
}

func (r release) build(target string) (name string, archive []byte, err error) {
	target = strings.TrimSpace(target)
	system, rest, _ := strings.Cut(target, "/")
	arch, tag, _ := strings.Cut(rest, "/")
	if system == "" || arch == "" {
		return "", nil, errors.New("a target is OS/ARCH, such as linux/amd64, or adds a build tag, as in linux/amd64/cuda")
	}
	program, extension, pack := "nqueens", ".tar.gz", packTar
	if system == "windows" {
		program, extension, pack = "nqueens.exe", ".zip", packZip
	}
	scratch, err := os.MkdirTemp("", "nqueens-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	const stamp = "-X github.com/nqueens/nqueens/internal/buildinfo."
	_, err = output([]string{"GOOS=" + system, "GOARCH=" + arch, "GOAMD64=v1", "GOARM64=v8.0"},
		"go", "build", "-trimpath", "-buildvcs=false", "-tags", tag, "-o", filepath.Join(scratch, program),
		"-ldflags", fmt.Sprintf("-s -w %srelease=%s %scommit=%s", stamp, r.version, stamp, r.commit), "./cmd/nqueens")
	if err != nil {
		return "", nil, err
	}
	binary, err := os.ReadFile(filepath.Join(scratch, program))
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("nqueens-%s-%s", r.version, strings.ReplaceAll(target, "/", "-"))
	archive, err = pack(folder, r.date, append([]file{{program, 0o755, binary}}, r.shared...))
	return folder + extension, archive, err
}

func output(env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	cmd.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	cmd.Stderr = os.Stderr
	data, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return data, nil
}
