FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
# .git comes too, so that Go records the commit that every subtotal names.
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w" -o /out/nqueens ./cmd/nqueens

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/nqueens /usr/local/bin/nqueens
ENV PATH=/usr/local/bin
USER 65532:65532
ENTRYPOINT ["nqueens"]
CMD ["--help"]
