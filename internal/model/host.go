package model

import "errors"

// ErrDistrusted means that a host is to be given no work.
var ErrDistrusted = errors.New("this host is distrusted")

// Share is one host's part of a run's accepted answers.
type Share struct {
	RunID      int64
	Host       string
	Tasks      int64
	CPUSeconds float64
	// Confirmed is how many of them another host or kernel agrees with, and Elsewhere
	// how many another host does.
	Confirmed, Elsewhere int64
	// Lone is how many of them, in each pass, came from a borrowed machine and have no other host's word.
	Lone [2]int64
}

// Grade says how a host lost a dispute. Higher is worse, and the numbers are stored.
type Grade int

// The grades.
const (
	Sound       Grade = 0 // it has lost none
	Corrected   Grade = 1 // it gave the winning subtotal too
	Uncorrected Grade = 2
	Stubborn    Grade = 3 // it gave one losing subtotal on two kernels
)

// Loss is a dispute that a host has lost. With the grade Sound, it is one that the host has won after all.
type Loss struct {
	Host  string
	Task  int64
	Grade Grade
}

// Suspect sums up a host's losses.
type Suspect struct {
	Host   string
	Losses int64 // in this database; 0 if only an export has told of them
	Grade  Grade // the worst
	// OnlyIn is the random identifier of a run, if the host has been trusted again and
	// stays suspect only where it lost.
	OnlyIn string
}

// Bar is a host's being distrusted.
type Bar struct {
	Host string
	// Withdrawing is true until its subtotals have been withdrawn from every run.
	Withdrawing bool
}
