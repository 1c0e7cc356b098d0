FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
# The program belongs to root, so the service cannot change its own code.
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/policies /app/policies
# The link makes /config the user's own desk, even before it has a desk.yaml.
RUN ln -s /app/dist/cli/desk.cjs /usr/local/bin/desk \
  && ln -s /config /etc/decision-desk \
  && install -d -o node -g node -m 700 /data /state
ENV NODE_ENV=production DESK_HOST=0.0.0.0 DESK_DATA=/data XDG_CONFIG_HOME=/etc XDG_STATE_HOME=/state
# Mount the folder with desk.yaml and the policy here.
WORKDIR /config
# The image's user `node`, by number, which Kubernetes needs for runAsNonRoot.
USER 1000:1000
VOLUME /data /state
EXPOSE 7420
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.DESK_PORT || 7420}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
CMD ["desk", "start"]
