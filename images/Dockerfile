# Two targets, built from the repository's root with BuildKit or Podman:
#   light   the notice, generation and the gates: no torch
#   learn   every step; --build-arg TORCH=cuda to use a GPU

# Any Debian-like image with python3 (3.11, which constraints.txt pins for) and its venv module.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS base
ARG INDEX_URL=
# Containers cannot write bytecode on a read-only root, and would compile it at every start.
ARG UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_DEFAULT_INDEX=${INDEX_URL}
RUN useradd --uid 1000 --no-create-home --home-dir /tmp code2text \
    && install -d -o code2text /models \
    && python3 -m venv --without-pip /opt/venv
ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH HOME=/tmp HF_HOME=/models PYTHONUNBUFFERED=1
WORKDIR /tmp
ENTRYPOINT ["code2text"]

FROM ${BASE_IMAGE} AS uv
ARG INDEX_URL=
RUN python3 -m venv /uv && /uv/bin/pip install --no-cache-dir ${INDEX_URL:+--index-url "$INDEX_URL"} uv==0.14.0

FROM base AS wheel
COPY README.md pyproject.toml /code/
COPY src /code/src
RUN --mount=from=uv,source=/uv,target=/uv /uv/bin/uv build --wheel --out-dir /dist /code

# Libraries are installed in place: copying them from another stage would write torch twice.
FROM base AS light-libraries
RUN --mount=from=uv,source=/uv,target=/uv \
    --mount=source=pyproject.toml,target=pyproject.toml \
    --mount=source=constraints.txt,target=constraints.txt \
    --mount=source=images/learn-only.txt,target=learn-only.txt \
    /uv/bin/uv pip install -r pyproject.toml --extra mlflow -c constraints.txt --excludes learn-only.txt

FROM light-libraries AS learn-libraries
# On Linux, the torch of PyPI is the CUDA build; the CPU build comes from PyTorch's own index.
ARG TORCH=cpu
RUN --mount=from=uv,source=/uv,target=/uv \
    --mount=source=pyproject.toml,target=pyproject.toml \
    --mount=source=constraints.txt,target=constraints.txt \
    case "${TORCH}" in \
      cpu) export UV_TORCH_BACKEND=cpu ;; \
      cuda) ;; \
      *) echo "TORCH is cpu or cuda" >&2; exit 1 ;; \
    esac \
    && /uv/bin/uv pip install -r pyproject.toml -c constraints.txt

FROM light-libraries AS light
RUN --mount=from=uv,source=/uv,target=/uv --mount=from=wheel,source=/dist,target=/dist \
    /uv/bin/uv pip install --no-deps /dist/*.whl \
    && ln -s /opt/venv/lib/python3*/site-packages/code2text/example /opt/example
USER 1000

FROM learn-libraries AS learn
RUN --mount=from=uv,source=/uv,target=/uv --mount=from=wheel,source=/dist,target=/dist \
    /uv/bin/uv pip install --no-deps /dist/*.whl \
    && ln -s /opt/venv/lib/python3*/site-packages/code2text/example /opt/example
USER 1000
