FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -rf /source \
    && useradd --system --create-home --home-dir /data kindred

USER kindred
WORKDIR /data
ENV KINDRED_HOME=/data
VOLUME /data
EXPOSE 8000
CMD ["sh", "-c", "kindred migrate && exec kindred serve --host 0.0.0.0"]
