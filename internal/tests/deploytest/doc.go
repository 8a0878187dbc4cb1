// Package deploytest tests the ways of starting a cluster, with the built program:
// nqueens cluster, and docker-compose.yml as plain processes.
package deploytest
