# From the repository's root: docker build -f deploy/Dockerfile -t REGISTRY/refloat:0.2.0 .

FROM node:24-trixie-slim AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# To serve under a path, such as /refloat.
ARG REFLOAT_BASE_PATH=""
# Packing builds, and takes just what an installed Refloat needs.
RUN npm pack --silent && tar --exclude=package/node_modules -xzf refloat-*.tgz
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund && mv node_modules package/

FROM node:24-trixie-slim
# Node has its own list of authorities, but an exec plugin that is added to this image needs the system's.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/package /app
# Refloat writes only to its data folder, $XDG_DATA_HOME/refloat.
ENV XDG_DATA_HOME=/var/lib
RUN install -d -o 1000 -g 1000 /var/lib/refloat && ln -s /app/bin/refloat.js /usr/local/bin/refloat
USER 1000:1000
WORKDIR /etc/refloat
EXPOSE 3000 9090
ENTRYPOINT ["node", "/app/bin/refloat.js"]
CMD ["serve"]
