FROM python:3.14-slim

# The typefaces of PDF figures.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-dejavu-core fonts-liberation \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source

RUN useradd --uid 10001 --home-dir /data --no-create-home commonscore \
    && install --directory --owner commonscore --mode 700 /data
USER commonscore
WORKDIR /data
ENV COMMONSCORE_HOME=/data PYTHONUNBUFFERED=1

EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["commonscore", "serve", "--host", "0.0.0.0", "--no-link"]
